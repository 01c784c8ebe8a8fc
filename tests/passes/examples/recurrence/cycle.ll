; expect: unchanged because Previous (%mixed) is computed from the phi itself, so the order is not fixed
; opt-22: does not vectorise it
;; unchanged
;; refused: cycle %state
define void @cycle(ptr noalias noundef %src, ptr noalias noundef %dst, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %state = phi i32 [ 17, %entry ], [ %mixed, %loop ]
  %spread = mul i32 %state, 31
  %src.i = getelementptr inbounds i32, ptr %src, i64 %i
  %x = load i32, ptr %src.i, align 4
  %mixed = xor i32 %spread, %x
  %dst.i = getelementptr inbounds i32, ptr %dst, i64 %i
  store i32 %mixed, ptr %dst.i, align 4
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
