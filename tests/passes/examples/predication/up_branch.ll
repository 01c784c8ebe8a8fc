; expect: widened in %entry to (%from u< %len - 2) and (%n s<= %len - 2), although %room is defined in the loop; %nonzero and %wc remain conjuncts
; opt-22: widens to the same two compares in %entry, freezes their conjunction, adds an assume
;; in entry: %0 = add i32 %len, -2 ... icmp ult i32 %from, %0 ... icmp sle i32 %n, %0
;; in loop: , %nonzero ... , %wc ... br i1
define i32 @up_branch(ptr noalias noundef %a, i32 noundef %len, i32 noundef %from, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %from, %entry ], [ %i.next, %body ]
  %sum = phi i32 [ 1, %entry ], [ %sum.next, %body ]
  %room = add i32 %len, -2
  %inside = icmp ult i32 %i, %room
  %nonzero = icmp ne i32 %sum, 0
  %checks = and i1 %inside, %nonzero
  %wc = call i1 @llvm.experimental.widenable.condition()
  %go = and i1 %checks, %wc
  br i1 %go, label %body, label %bail
bail:
  %resumed = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"(i32 %i, i32 %sum) ]
  ret i32 %resumed
body:
  %wide = zext i32 %i to i64
  %a.i = getelementptr inbounds i32, ptr %a, i64 %wide
  %x = load i32, ptr %a.i, align 4
  %sum.next = add i32 %sum, %x
  %i.next = add i32 %i, 1
  %stop = icmp sge i32 %i.next, %n
  br i1 %stop, label %done, label %loop
done:
  %res = phi i32 [ %sum.next, %body ]
  ret i32 %res
}
declare i1 @llvm.experimental.widenable.condition()
declare i32 @llvm.experimental.deoptimize.i32(...)
