target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @f(ptr %p, i16 %x) {
entry:
  %0 = insertelement <2 x i16> <i16 0, i16 poison>, i16 %x, i32 1
  %1 = and <2 x i16> zeroinitializer, %0
  %2 = select <2 x i1> zeroinitializer, <2 x i16> zeroinitializer, <2 x i16> %1
  store <2 x i16> %2, ptr %p, align 2
  ret void
}
