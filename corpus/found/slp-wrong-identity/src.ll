target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @f(ptr %p, i16 %x) {
entry:
  %and = and i16 0, 0
  %sel = select i1 false, i16 0, i16 %and
  %gep = getelementptr i16, ptr %p, i8 1
  %add = add i16 0, %x
  %sel2 = select i1 false, i16 0, i16 %add
  store i16 %sel, ptr %p, align 2
  store i16 %sel2, ptr %gep, align 2
  ret void
}
