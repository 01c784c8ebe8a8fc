; reloads -> forwards: value
; reloads_noalias -> forwards: proved
; reloads_noalias -> forwards_noalias: proved
; reloads -> reloads_noalias: ub
; reloads_tbaa -> forwards: proved
; reloads_char -> forwards: value
; reloads -> reloads_tbaa: ub
; reloads_scoped -> forwards: proved
; reloads -> reloads_scoped: ub
; reloads_two_fields -> forwards: proved
; reloads_field_and_scalar -> forwards: value
define i32 @forwards(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}
define i32 @forwards_noalias(ptr noalias %p, ptr %q) {
  store i32 2, ptr %q
  store i32 1, ptr %p
  ret i32 1
}
define i32 @reloads(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @reloads_noalias(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @reloads_tbaa(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !4
  store i32 2, ptr %q, !tbaa !5
  %r = load i32, ptr %p, !tbaa !4
  ret i32 %r
}
define i32 @reloads_char(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !4
  store i32 2, ptr %q, !tbaa !6
  %r = load i32, ptr %p, !tbaa !4
  ret i32 %r
}
define i32 @reloads_two_fields(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !8
  store i32 2, ptr %q, !tbaa !9
  %r = load i32, ptr %p, !tbaa !8
  ret i32 %r
}
define i32 @reloads_field_and_scalar(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !9
  store i32 2, ptr %q, !tbaa !4
  %r = load i32, ptr %p, !tbaa !9
  ret i32 %r
}
define i32 @reloads_scoped(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !12
  store i32 2, ptr %q, !noalias !12
  %r = load i32, ptr %p, !alias.scope !12
  ret i32 %r
}

; Reads alone never break noalias, so these pointers may be equal.
; compares -> differ: unproved
define i1 @compares(ptr noalias %p, ptr noalias %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %r = icmp eq ptr %p, %q
  ret i1 %r
}
define i1 @differ(ptr noalias %p, ptr noalias %q) {
  ret i1 false
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!1, !1, i64 0}
!7 = !{!"pair", !2, i64 0, !2, i64 4}
!8 = !{!7, !2, i64 0}
!9 = !{!7, !2, i64 4}
!10 = distinct !{!10}
!11 = distinct !{!11, !10}
!12 = !{!11}
