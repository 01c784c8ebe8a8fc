; expect: widened in %entry to (0 u< %len) and freeze(%n u<= %len); %n may be poison, and len=0 must still deoptimise
; opt-22: widens to the same two compares, but wrongly freezes their conjunction; adds an assume
;; in entry: %wide.check = icmp ult i32 0, %len ... %wide.check.1 = icmp ule i32 %n, %len ... %0 = freeze i1 %wide.check.1 ... and i1 %wide.check, %0
;; count 1: freeze
define void @up_intrinsic(ptr noalias noundef %a, i32 noundef %len, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %inside = icmp ult i32 %i, %len
  call void (i1, ...) @llvm.experimental.guard(i1 %inside) [ "deopt"(i32 %i) ]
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
