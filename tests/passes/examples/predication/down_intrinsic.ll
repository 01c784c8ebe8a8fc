; expect: widened in %entry to (%top - 1 u< %len) and (%low u>= 1)
; opt-22: widens to the same two compares in %entry, freezes their conjunction, adds an assume
;; in entry: %0 = add i32 %top, -1 ... icmp ult i32 %0, %len ... icmp uge i32 %low, 1 ... freeze
define void @down_intrinsic(ptr noalias noundef %a, i32 noundef %len, i32 noundef %top, i32 noundef %low) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %top, %entry ], [ %i.next, %loop ]
  %i.next = add i32 %i, -1
  %inside = icmp ult i32 %i.next, %len
  call void (i1, ...) @llvm.experimental.guard(i1 %inside) [ "deopt"(i32 %i) ]
  %wide = zext i32 %i.next to i64
  %a.i = getelementptr inbounds i32, ptr %a, i64 %wide
  store i32 %i, ptr %a.i, align 4
  %more = icmp ugt i32 %i, %low
  br i1 %more, label %loop, label %done
done:
  ret void
}
declare void @llvm.experimental.guard(i1, ...)
