; stores_before_volatile_load -> skips_store: calls
; traps_with_one -> traps_with_two: calls
; prints -> prints_successor: calls
; deoptimizes_with_one -> deoptimizes_with_two: unproved
; fences -> does_not_fence: unproved
@g = global i32 0
declare void @llvm.ubsantrap(i8)
declare i32 @printf(ptr, ...)
@str = private constant [3 x i8] c"%d\00"
declare void @llvm.experimental.guard(i1, ...)
define i32 @stores_before_volatile_load() {
  store i32 1, ptr @g
  %v = load volatile i32, ptr @g
  store i32 2, ptr @g
  ret i32 %v
}
define i32 @skips_store() {
  %v = load volatile i32, ptr @g
  store i32 2, ptr @g
  ret i32 %v
}
define void @traps_with_one() {
  call void @llvm.ubsantrap(i8 1)
  unreachable
}
define void @traps_with_two() {
  call void @llvm.ubsantrap(i8 2)
  unreachable
}
define void @prints(i32 %x) {
  %r = call i32 (ptr, ...) @printf(ptr @str, i32 %x)
  ret void
}
define void @prints_successor(i32 %x) {
  %y = add i32 %x, 1
  %r = call i32 (ptr, ...) @printf(ptr @str, i32 %y)
  ret void
}
define void @deoptimizes_with_one(i1 %a) {
  %l = alloca i32
  store i32 1, ptr %l
  call void (i1, ...) @llvm.experimental.guard(i1 %a) ["deopt"(ptr %l)]
  ret void
}
define void @deoptimizes_with_two(i1 %a) {
  %l = alloca i32
  store i32 2, ptr %l
  call void (i1, ...) @llvm.experimental.guard(i1 %a) ["deopt"(ptr %l)]
  ret void
}
define void @fences() {
  fence seq_cst
  ret void
}
define void @does_not_fence() {
  ret void
}
