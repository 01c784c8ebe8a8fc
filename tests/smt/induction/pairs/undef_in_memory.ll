; The loop copies bytes into %p. If they may be undef, one use of them may not become two.
; wrong: store i32 0, ptr %local => store i8 0, ptr %local
define i32 @src(ptr %p, i32 %n) {
entry:
  %local = alloca i32
  store i32 0, ptr %local
  store i32 0, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %local, i64 4, i1 false)
  %i.next = add i32 %i, 1
  br label %loop
exit:
  %x = load i32, ptr %p
  %twice = mul i32 %x, 2
  ret i32 %twice
}

define i32 @tgt(ptr %p, i32 %n) {
entry:
  %local = alloca i32
  store i32 0, ptr %local
  store i32 0, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %local, i64 4, i1 false)
  %i.next = add i32 %i, 1
  br label %loop
exit:
  %x = load i32, ptr %p
  %twice = add i32 %x, %x
  ret i32 %twice
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
