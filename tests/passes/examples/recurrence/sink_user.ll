; expect: vectorised; %scaled and %biased sink below %cur; the result is the phi's value in the last iteration
; opt-22: vectorises it at width 4, sinking the same two instructions
;; path: sunk %last
;; in vector.body: %cur = load ... %scaled = ... %biased = ... %out =
;; in middle: %cur, i32 2
define i32 @sink_user(ptr noalias noundef %src, ptr noalias noundef %dst, i32 noundef %first, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %last = phi i32 [ %first, %entry ], [ %cur, %loop ]
  %scaled = mul i32 %last, 3
  %biased = add i32 %scaled, 7
  %src.i = getelementptr inbounds i32, ptr %src, i64 %i
  %cur = load i32, ptr %src.i, align 4
  %out = xor i32 %biased, %cur
  %dst.i = getelementptr inbounds i32, ptr %dst, i64 %i
  store i32 %out, ptr %dst.i, align 4
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ %last, %loop ]
  ret i32 %result
}
