target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"

define void @f(ptr %p) {
entry:
  br label %outer

outer:
  %iv = phi i32 [ 0, %entry ], [ %iv.next, %latch2 ]
  %exitcond = icmp ne i32 %iv, 14
  br i1 %exitcond, label %inner.preheader, label %exit

inner.preheader:
  br label %inner

inner:
  %phi2.int = phi i32 [ 16777214, %inner.preheader ], [ %fadd2.int, %latch ]
  %fadd2.int = add nuw nsw i32 %phi2.int, 3
  %cmp2 = icmp ule i32 %fadd2.int, 16777224
  br i1 %cmp2, label %latch, label %latch2

latch:
  %gep = getelementptr [4 x i8], ptr %p, i32 %iv, i64 0
  store i8 0, ptr %gep, align 1
  br label %inner

latch2:
  %iv.next = add nuw nsw i32 %iv, 1
  br label %outer

exit:
  ret void
}
