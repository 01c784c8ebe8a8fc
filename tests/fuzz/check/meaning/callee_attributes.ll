; calls_as_pure -> calls_as_anything: right
; calls_if_asked -> speculates: proved
; passes_local -> passes_local_to_tail_call: unproved
; calls_as_declared -> calls_as_fastcc: unproved
; calls_writer -> calls_writer_as_pure: unproved
; moves_there_and_back -> moves_nothing: unproved
; waits_for_callee -> does_not_wait: nontermination
declare i32 @f(i32)
declare i32 @spec(i32) speculatable memory(none) nounwind
declare void @use(ptr)
define void @setp(ptr %p) {
  store i32 1, ptr %p
  ret void
}
define void @mv(ptr %p, ptr %q) {
  %x = load i32, ptr %q, !noalias !2
  store i32 %x, ptr %p, !alias.scope !2
  ret void
}
define void @spin(i1 %c) {
e:
  br label %l
l:
  br i1 %c, label %l, label %x
x:
  ret void
}
define i32 @calls_as_pure(i32 %x) {
  %r = call i32 @f(i32 %x) memory(none) nounwind willreturn
  ret i32 %r
}
define i32 @calls_as_anything(i32 %x) {
  %r = call i32 @f(i32 %x)
  ret i32 %r
}
define i32 @calls_if_asked(i32 %x, i1 %c) {
e:
  br i1 %c, label %a, label %b
a:
  %r = call i32 @spec(i32 %x)
  ret i32 %r
b:
  ret i32 0
}
define i32 @speculates(i32 %x, i1 %c) {
  %r = call i32 @spec(i32 %x)
  %s = select i1 %c, i32 %r, i32 0
  ret i32 %s
}
define void @passes_local() {
  %a = alloca i32
  store i32 1, ptr %a
  call void @use(ptr %a)
  ret void
}
define void @passes_local_to_tail_call() {
  %a = alloca i32
  store i32 1, ptr %a
  tail call void @use(ptr %a)
  ret void
}
define void @calls_as_declared(ptr %a) {
  call void @use(ptr %a)
  ret void
}
define void @calls_as_fastcc(ptr %a) {
  call fastcc void @use(ptr %a)
  ret void
}
define void @calls_writer(ptr %p) {
  call void @setp(ptr %p)
  ret void
}
define void @calls_writer_as_pure(ptr %p) {
  call void @setp(ptr %p) memory(none)
  ret void
}
define void @moves_there_and_back(ptr %p, ptr %q) {
  call void @mv(ptr %p, ptr %q)
  call void @mv(ptr %q, ptr %p)
  ret void
}
define void @moves_nothing(ptr %p, ptr %q) {
  ret void
}
define void @waits_for_callee(i1 %c) mustprogress {
  call void @spin(i1 %c)
  ret void
}
define void @does_not_wait(i1 %c) mustprogress {
  ret void
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
