target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"

define i32 @f(i32 %x, i1 %x2) {
entry:
  br label %loop

loop:
  %phi = phi i32 [ 0, %entry ], [ %add, %loop ]
  %add = add i32 %phi, %x
  br i1 %x2, label %loop, label %exit

exit:
  ret i32 %phi
}
