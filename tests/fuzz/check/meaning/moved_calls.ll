; stores_then_asks -> asks_then_stores: value
; asks_if_wanted -> always_asks: ub
; stores_before_throw -> stores_after_throw: memory
; divides_after_call -> divides_before_call: ub
; divides_after_sure_call -> divides_before_sure_call: right
; copies_temporary -> forwards_call_slot: right
declare i32 @rd(ptr) memory(argmem: read) nounwind willreturn
declare void @thr()
define void @returning_callee() nounwind willreturn {
  call void @ev()
  ret void
}
declare void @init(ptr captures(none)) nounwind
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @ev()
define i32 @stores_then_asks(ptr %p) {
  store i32 1, ptr %p
  %r = call i32 @rd(ptr %p)
  ret i32 %r
}
define i32 @asks_then_stores(ptr %p) {
  %r = call i32 @rd(ptr %p)
  store i32 1, ptr %p
  ret i32 %r
}
define i32 @asks_if_wanted(ptr %p, i1 %c) {
e:
  br i1 %c, label %a, label %b
a:
  %r = call i32 @rd(ptr %p)
  ret i32 %r
b:
  ret i32 0
}
define i32 @always_asks(ptr %p, i1 %c) {
  %r = call i32 @rd(ptr %p)
  %s = select i1 %c, i32 %r, i32 0
  ret i32 %s
}
define void @stores_before_throw(ptr noalias %p) {
  store i32 1, ptr %p
  call void @thr()
  store i32 2, ptr %p
  ret void
}
define void @stores_after_throw(ptr noalias %p) {
  call void @thr()
  store i32 2, ptr %p
  ret void
}
define i32 @divides_after_call(i32 %x) {
  call void @thr()
  %r = udiv i32 1, %x
  ret i32 %r
}
define i32 @divides_before_call(i32 %x) {
  %r = udiv i32 1, %x
  call void @thr()
  ret i32 %r
}
define i32 @divides_after_sure_call(i32 %x) {
  call void @returning_callee()
  %r = udiv i32 1, %x
  ret i32 %r
}
define i32 @divides_before_sure_call(i32 %x) {
  %r = udiv i32 1, %x
  call void @returning_callee()
  ret i32 %r
}
define void @copies_temporary(ptr noalias writable dereferenceable(4) align 4 %out) {
  %tmp = alloca i32, align 4
  call void @init(ptr %tmp)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %out, ptr align 4 %tmp, i64 4, i1 false)
  ret void
}
define void @forwards_call_slot(ptr noalias writable dereferenceable(4) align 4 %out) {
  call void @init(ptr %out)
  ret void
}
