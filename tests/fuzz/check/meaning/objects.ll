; has_local -> loads_dead_local: proved
; passes_live_local -> passes_dead_local: unproved
; assumes_before_call -> loads_after_call: unproved
; reloads_private -> forwards_private: right
; guesses_at_local -> has_no_local: right
; compares_pointers -> compares_offset: right
; loads_global -> overaligns_global: ub
; writes_volatile_null -> writes_nothing: unproved
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @use(ptr)
declare void @llvm.assume(i1)
@st = internal global i32 0
@g4 = global [4 x i32] zeroinitializer
define i32 @has_local(i1 %c) {
  %a = alloca i32
  ret i32 0
}
define i32 @loads_dead_local(i1 %c) {
  %a = alloca i32
  %x = load i32, ptr %a
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i32 0
}
define void @passes_live_local() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}
define void @passes_dead_local() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @use(ptr %a)
  ret void
}
define void @assumes_before_call(ptr %p) {
  call void @llvm.assume(i1 true) ["dereferenceable"(ptr %p, i64 4)]
  call void @use(ptr %p)
  ret void
}
define void @loads_after_call(ptr %p) {
  call void @use(ptr %p)
  %x = load i32, ptr %p, align 1
  ret void
}
define i32 @reloads_private(ptr %p) {
  store i32 1, ptr @st
  store i32 2, ptr %p
  %r = load i32, ptr @st
  ret i32 %r
}
define i32 @forwards_private(ptr %p) {
  store i32 1, ptr @st
  store i32 2, ptr %p
  ret i32 1
}
define i32 @guesses_at_local(i64 %x) {
  %a = alloca i32
  store i32 1, ptr %a
  %p = inttoptr i64 65556 to ptr
  store i32 2, ptr %p
  %r = load i32, ptr %a
  ret i32 %r
}
define i32 @has_no_local(i64 %x) {
  %p = inttoptr i64 65556 to ptr
  store i32 2, ptr %p
  ret i32 1
}
define i1 @compares_pointers(ptr %pp, i64 %i) {
  %p = load ptr, ptr %pp
  %q = getelementptr inbounds i8, ptr %p, i64 %i
  %c = icmp ult ptr %q, %p
  ret i1 %c
}
define i1 @compares_offset(ptr %pp, i64 %i) {
  %c = icmp slt i64 %i, 0
  ret i1 %c
}
define <4 x i32> @loads_global() {
  %x = load <4 x i32>, ptr @g4, align 4
  ret <4 x i32> %x
}
define <4 x i32> @overaligns_global() {
  %x = load <4 x i32>, ptr @g4, align 16
  ret <4 x i32> %x
}
define void @writes_volatile_null() {
  store volatile i32 0, ptr null
  ret void
}
define void @writes_nothing() {
  ret void
}
