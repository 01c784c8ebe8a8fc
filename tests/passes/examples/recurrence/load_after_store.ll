; expect: unchanged because sinking for %b would move a store, and hoisting %b.new would lift its operand %reread above the store it must see
; opt-22: does not vectorise it (20 and 21 do, wrongly: with k=10 and zeroed buffers, dst[2] is 100 instead of 120)
;; unchanged
;; refused: immovable %b
define void @load_after_store(ptr noalias noundef %buf, ptr noalias noundef %dst, i32 noundef %k) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %a = phi i32 [ 1, %entry ], [ %a.new, %loop ]
  %b = phi i32 [ 2, %entry ], [ %b.new, %loop ]
  %a.new = add i32 %b, 100
  %dst.i = getelementptr inbounds i32, ptr %dst, i64 %i
  store i32 %a, ptr %dst.i, align 4
  %buf.i = getelementptr inbounds i32, ptr %buf, i64 %i
  store i32 %k, ptr %buf.i, align 4
  %reread = load i32, ptr %buf.i, align 4
  %b.new = shl i32 %reread, 1
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, 9
  br i1 %more, label %loop, label %done
done:
  ret void
}
