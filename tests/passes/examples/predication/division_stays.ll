; expect: the second guard is widened in place; the division stays below the first guard (size=0 must deoptimise, not divide)
; opt-22: widens the second guard, with all new instructions directly before it; adds an assume
;; in loop: guard(i1 %usable) ... %len = udiv ... icmp ult i32 0, %len ... icmp ule i32 %n, %len ... guard(
;; count 1: udiv
define void @division_stays(ptr noalias noundef %a, i32 noundef %bytes, i32 noundef %size, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %usable = icmp ne i32 %size, 0
  call void (i1, ...) @llvm.experimental.guard(i1 %usable) [ "deopt"(i32 0, i32 %i) ]
  %len = udiv i32 %bytes, %size
  %inside = icmp ult i32 %i, %len
  call void (i1, ...) @llvm.experimental.guard(i1 %inside) [ "deopt"(i32 1, i32 %i) ]
  %wide = zext i32 %i to i64
  %a.i = getelementptr inbounds i32, ptr %a, i64 %wide
  store i32 %i, ptr %a.i, align 4
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
declare void @llvm.experimental.guard(i1, ...)
