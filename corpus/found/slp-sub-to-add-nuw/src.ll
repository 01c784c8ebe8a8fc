target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define void @f(ptr %p, i32 %x) {
entry:
  %add = add nuw i32 %x, 0
  %sub = sub nuw i32 1, 1
  %gep = getelementptr i32, ptr %p, i32 6
  store i32 %add, ptr %gep, align 4
  %gep2 = getelementptr i32, ptr %p, i32 7
  store i32 %sub, ptr %gep2, align 4
  ret void
}
