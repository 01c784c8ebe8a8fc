; expect: widened in %entry to (%top - 1 u< %len) and (%low s> 1); both compares have the induction variable on the right; %wc remains
; opt-22: widens to the same two compares in %entry, freezes their conjunction, adds an assume
;; in entry: %0 = add i32 %top, -1 ... icmp ult i32 %0, %len ... icmp sgt i32 %low, 1 ... freeze
;; in loop: %wc = call ... , %wc ... br i1
define void @down_branch(ptr noalias noundef %a, i32 noundef %len, i32 noundef %top, i32 noundef %low) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %top, %entry ], [ %i.next, %body ]
  %i.next = add i32 %i, -1
  %inside = icmp ugt i32 %len, %i.next
  %wc = call i1 @llvm.experimental.widenable.condition()
  %go = and i1 %inside, %wc
  br i1 %go, label %body, label %bail
bail:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"(i32 %i) ]
  ret void
body:
  %wide = zext i32 %i.next to i64
  %a.i = getelementptr inbounds i32, ptr %a, i64 %wide
  store i32 %i, ptr %a.i, align 4
  %more = icmp sle i32 %low, %i
  br i1 %more, label %loop, label %done
done:
  ret void
}
declare i1 @llvm.experimental.widenable.condition()
declare void @llvm.experimental.deoptimize.isVoid(...)
