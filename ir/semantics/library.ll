; The C library functions that loop passes make and fold. $size is size_t.

define $size @strlen(ptr %s) mustprogress {
entry:
  br label %strlen
strlen:
  %i = phi $size [ 0, %entry ], [ %next, %strlen ]
  %at = getelementptr i8, ptr %s, $size %i
  %byte = load i8, ptr %at, align 1
  %next = add $size %i, 1
  %end = icmp eq i8 %byte, 0
  br i1 %end, label %done, label %strlen
done:
  ret $size %i
}

; All the bytes must exist, but those after the first difference have no say. Only the result's sign is fixed.
define i32 @memcmp(ptr %a, ptr %b, $size %n) mustprogress {
entry:
  %empty = icmp eq $size %n, 0
  br i1 %empty, label %done, label %memcmp
memcmp:
  %left = phi $size [ %n, %entry ], [ %i, %memcmp ]
  %later = phi i32 [ 0, %entry ], [ %order, %memcmp ]
  %i = sub $size %left, 1
  %a.i = getelementptr i8, ptr %a, $size %i
  %b.i = getelementptr i8, ptr %b, $size %i
  %x = load i8, ptr %a.i, align 1
  %y = load i8, ptr %b.i, align 1
  %same = icmp eq i8 %x, %y
  %here = call i32 @llvm.ucmp.i32.i8(i8 %x, i8 %y)
  %order = select i1 %same, i32 %later, i32 %here
  %first = icmp eq $size %i, 0
  br i1 %first, label %done, label %memcmp
done:
  %sign = phi i32 [ 0, %entry ], [ %order, %memcmp ]
  %any = freeze i32 poison
  %any.sign = call i32 @llvm.scmp.i32.i32(i32 %any, i32 0)
  %suits = icmp eq i32 %any.sign, %sign
  %equal = icmp eq i32 %sign, 0
  %unequal = select i1 %suits, i32 %any, i32 %sign
  %result = select i1 %equal, i32 0, i32 %unequal
  ret i32 %result
}

define i32 @bcmp(ptr %a, ptr %b, $size %n) {
  %order = call i32 @memcmp(ptr %a, ptr %b, $size %n)
  %any = freeze i32 poison
  %nonzero = call i32 @llvm.umax.i32(i32 %any, i32 1)
  %equal = icmp eq i32 %order, 0
  %result = select i1 %equal, i32 0, i32 %nonzero
  ret i32 %result
}

define i32 @ffsll(i64 %x) {
  %zeros = call i64 @llvm.cttz.i64(i64 %x, i1 true)
  %narrow = trunc i64 %zeros to i32
  %position = add i32 %narrow, 1
  %none = icmp eq i64 %x, 0
  %result = select i1 %none, i32 0, i32 %position
  ret i32 %result
}

define i32 @ffs(i32 %x) {
  %wide = zext i32 %x to i64
  %result = call i32 @ffsll(i64 %wide)
  ret i32 %result
}

define i32 @abs(i32 %x) {
  %result = call i32 @llvm.abs.i32(i32 %x, i1 true)
  ret i32 %result
}

define i64 @llabs(i64 %x) {
  %result = call i64 @llvm.abs.i64(i64 %x, i1 true)
  ret i64 %result
}

declare i32 @llvm.ucmp.i32.i8(i8, i8)
declare i32 @llvm.scmp.i32.i32(i32, i32)
declare i32 @llvm.umax.i32(i32, i32)
declare i64 @llvm.cttz.i64(i64, i1)
declare i32 @llvm.abs.i32(i32, i1)
declare i64 @llvm.abs.i64(i64, i1)
