target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
source_filename = "<stdin>"

define i32 @f(i32 %x, i1 %x2) {
entry:
  %0 = sub i32 0, %x
  br label %loop

loop:
  %lsr.iv = phi i32 [ %lsr.iv.next, %loop ], [ %0, %entry ]
  %lsr.iv.next = add i32 %lsr.iv, %x
  br i1 %x2, label %loop, label %exit

exit:
  %phi.lcssa = phi i32 [ %lsr.iv.next, %loop ]
  ret i32 %phi.lcssa
}
