; What the target adds is an obligation; what the source breaks is no witness.
; stores -> stores_initializes: proved
; stores -> stores_too_little: unproved
; stores -> stores_captures: unproved
; stores -> stores_readonly: ub
; stores -> stores_argmem: proved
; stores_readonly -> nothing: vacuous
; stores_captures -> nothing: right
define void @stores(ptr %p, ptr %q) {
  store ptr %q, ptr %p
  ret void
}
define void @stores_initializes(ptr writeonly captures(none) initializes((0, 8)) %p, ptr %q) nofree nosync {
  store ptr %q, ptr %p
  ret void
}
define void @stores_too_little(ptr initializes((0, 9)) %p, ptr %q) {
  store ptr %q, ptr %p
  ret void
}
define void @stores_captures(ptr %p, ptr captures(none) %q) {
  store ptr %q, ptr %p
  ret void
}
define void @stores_readonly(ptr readonly %p, ptr %q) {
  store ptr %q, ptr %p
  ret void
}
define void @stores_argmem(ptr %p, ptr %q) memory(argmem: write) {
  store ptr %q, ptr %p
  ret void
}
define void @nothing(ptr %p, ptr %q) {
  ret void
}

; loads -> loads_invariant: unproved
; loads_invariant -> loads_once: right
define i8 @loads(ptr %p) {
  %old = load i8, ptr %p
  store i8 1, ptr %p
  %new = load i8, ptr %p
  ret i8 %new
}
define i8 @loads_invariant(ptr %p) {
  %old = load i8, ptr %p, !invariant.load !0
  store i8 1, ptr %p
  %new = load i8, ptr %p, !invariant.load !0
  ret i8 %new
}
define i8 @loads_once(ptr %p) {
  %old = load i8, ptr %p
  ret i8 %old
}

!0 = !{}

; Identical functions need no modelling.
; loads_invariant -> loads_invariant_again: proved
define i8 @loads_invariant_again(ptr %q) {
  %before = load i8, ptr %q, !invariant.load !0
  store i8 1, ptr %q
  %after = load i8, ptr %q, !invariant.load !0
  ret i8 %after
}
