; times_one -> same: right
; same -> times_one: unproved
; plus_zero -> same: value
; plus_zero_nsz -> same: right
; times_one -> times_one_nnan: poison
define float @same(float %x) {
  ret float %x
}
define float @times_one(float %x) {
  %r = fmul float %x, 1.0
  ret float %r
}
define float @times_one_nnan(float %x) {
  %r = fmul nnan float %x, 1.0
  ret float %r
}
define float @plus_zero(float %x) {
  %r = fadd float %x, 0.0
  ret float %r
}
define float @plus_zero_nsz(float %x) {
  %r = fadd nsz float %x, 0.0
  ret float %r
}

; left -> right: value
; left_reassoc -> right: right
; left -> left_reassoc: unproved
; fused_or_not -> fused: right
define float @left(float %a, float %b, float %c) {
  %s = fadd float %a, %b
  %r = fadd float %s, %c
  ret float %r
}
define float @left_reassoc(float %a, float %b, float %c) {
  %s = fadd reassoc float %a, %b
  %r = fadd reassoc float %s, %c
  ret float %r
}
define float @right(float %a, float %b, float %c) {
  %s = fadd float %b, %c
  %r = fadd float %a, %s
  ret float %r
}
define float @fused_or_not(float %a, float %b, float %c) {
  %r = call float @llvm.fmuladd.f32(float %a, float %b, float %c)
  ret float %r
}
define float @fused(float %a, float %b, float %c) {
  %r = call float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %r
}
declare float @llvm.fmuladd.f32(float, float, float)
declare float @llvm.fma.f32(float, float, float)

; Fast-math excuses rounding, not a lost term.
; left_reassoc -> two_of_three: value
define float @two_of_three(float %a, float %b, float %c) {
  %r = fadd reassoc float %a, %b
  ret float %r
}
