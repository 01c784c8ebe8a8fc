; shows_one -> shows_two: calls
; reloads_escaped -> forwards_escaped: value
; stores_for_callee -> skips_store_for_callee: calls
; fills_with_zeros -> fills_with_ones: memory
; defaults_to_one -> defaults_to_three: memory
; stores_before_unwinding -> stores_after_unwinding: unproved
; passes_both -> passes_both_as_noalias: unproved
declare void @use(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @ev() nounwind
declare void @thrower() memory(none)
declare void @two(ptr, ptr)
define void @shows_one() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @use(ptr %a)
  ret void
}
define void @shows_two() {
  %a = alloca i32
  store i32 2, ptr %a
  call void @use(ptr %a)
  ret void
}
define i32 @reloads_escaped() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @use(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}
define i32 @forwards_escaped() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @use(ptr %a)
  ret i32 1
}
define void @stores_for_callee(ptr %a) {
  store i32 1, ptr %a
  call void @use(ptr captures(none) %a)
  store i32 2, ptr %a
  ret void
}
define void @skips_store_for_callee(ptr %a) {
  call void @use(ptr captures(none) %a)
  store i32 2, ptr %a
  ret void
}
define void @fills_with_zeros(ptr noalias %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  call void @ev()
  ret void
}
define void @fills_with_ones(ptr noalias %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 8, i1 false)
  call void @ev()
  ret void
}
define void @defaults_to_one(ptr noalias %p, i1 %c) {
e:
  store i32 1, ptr %p
  br i1 %c, label %a, label %b
a:
  store i32 2, ptr %p
  br label %b
b:
  call void @ev()
  ret void
}
define void @defaults_to_three(ptr noalias %p, i1 %c) {
e:
  store i32 3, ptr %p
  br i1 %c, label %a, label %b
a:
  store i32 2, ptr %p
  br label %b
b:
  call void @ev()
  ret void
}
define void @stores_before_unwinding(ptr %p) {
  store i32 1, ptr %p
  call void @thrower()
  store i32 2, ptr %p
  call void @ev()
  ret void
}
define void @stores_after_unwinding(ptr %p) {
  call void @thrower()
  store i32 2, ptr %p
  call void @ev()
  ret void
}
define void @passes_both(ptr %p, ptr %q) {
  call void @two(ptr %p, ptr %q)
  ret void
}
define void @passes_both_as_noalias(ptr noalias %p, ptr %q) {
  call void @two(ptr %p, ptr %q)
  ret void
}
