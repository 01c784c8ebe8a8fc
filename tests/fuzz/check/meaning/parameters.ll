; returns_address -> returns_uncaptured_address: unproved
; reads_back_writeonly -> returns_two: unproved
; needs_readable -> needs_writable: unproved
; reads_through_result -> reads_nothing: unproved
; reads_argument -> reads_argument_by_address: right
declare ptr @id(ptr) memory(none) nounwind willreturn
define i64 @returns_address(ptr %a) {
  %i = ptrtoint ptr %a to i64
  ret i64 %i
}
define i64 @returns_uncaptured_address(ptr captures(none) %a) {
  %i = ptrtoint ptr %a to i64
  ret i64 %i
}
define i32 @reads_back_writeonly(ptr writeonly %a) {
  store i32 1, ptr %a
  %r = load i32, ptr %a
  ret i32 %r
}
define i32 @returns_two(ptr writeonly %a) {
  ret i32 2
}
define void @needs_readable(ptr dereferenceable(4) %p) {
  ret void
}
define void @needs_writable(ptr writable dereferenceable(4) %p) {
  ret void
}
define i32 @reads_through_result(ptr %p) memory(argmem: read) {
  %q = call ptr @id(ptr %p)
  %r = load i32, ptr %q
  ret i32 %r
}
define i32 @reads_nothing(ptr %p) memory(argmem: read) {
  ret i32 0
}
define i32 @reads_argument(ptr %p) memory(argmem: read) {
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @reads_argument_by_address(ptr %p) memory(argmem: read) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  %r = load i32, ptr %q
  ret i32 %r
}
