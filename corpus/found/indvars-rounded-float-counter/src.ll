target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"

define void @f(ptr %p) {
entry:
  br label %outer

outer:
  %iv = phi i32 [ 0, %entry ], [ %iv.next, %latch2 ]
  %phi = phi float [ 0x416FFFFF20000000, %entry ], [ %fadd, %latch2 ]
  %fadd = fadd float %phi, 5.000000e+00
  %cmp = fcmp olt float %fadd, 0x4170000440000000
  br i1 %cmp, label %inner, label %exit

inner:
  %phi2 = phi float [ %fadd2, %latch ], [ 0x416FFFFFC0000000, %outer ]
  %fadd2 = fadd float %phi2, 3.000000e+00
  %cmp2 = fcmp ole float %fadd2, 0x4170000080000000
  br i1 %cmp2, label %latch, label %latch2

latch:
  %gep = getelementptr [4 x i8], ptr %p, i32 %iv, i64 0
  store i8 0, ptr %gep, align 1
  br label %inner

latch2:
  %iv.next = add i32 %iv, 1
  br label %outer

exit:
  ret void
}
