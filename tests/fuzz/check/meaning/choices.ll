; frozen -> plain: poison
; plain -> frozen: proved
; frozen -> seven_if_poison: right
define i32 @frozen(i32 %x) {
  %f = freeze i32 %x
  ret i32 %f
}
define i32 @plain(i32 %x) {
  ret i32 %x
}
define i32 @seven_if_poison(i32 %x) {
  %a = add i32 %x, 7
  %f = freeze i32 %a
  %r = sub i32 %f, 7
  ret i32 %r
}

; twice_one_choice -> odd: value
; twice_one_choice -> even: right
; twice_one_choice -> two_choices: unproved
define i8 @twice_one_choice() {
  %f = freeze i8 poison
  %r = add i8 %f, %f
  ret i8 %r
}
define i8 @two_choices() {
  %f = freeze i8 poison
  %g = freeze i8 poison
  %r = add i8 %f, %g
  ret i8 %r
}
define i8 @odd() {
  ret i8 7
}
define i8 @even() {
  ret i8 6
}

; undef -> odd: proved
; undef -> poison: poison
; poison -> undef: proved
; odd -> undef: value
; undef_twice -> odd: right
; uninitialised -> odd: right
; uninitialised -> poison: poison
; odd -> uninitialised: value
; twice_one_choice -> undef_twice: unproved
define i8 @undef() {
  ret i8 undef
}
define i8 @poison() {
  ret i8 poison
}
define i8 @undef_twice() {
  %u = xor i8 undef, 0
  %r = add i8 %u, %u
  ret i8 %r
}
define i8 @uninitialised() {
  %p = alloca i8
  %r = load i8, ptr %p
  ret i8 %r
}

; even -> branches_on_undef: ub
; branches_on_undef -> odd: vacuous
; branches_on_choice -> odd: right
; branches_on_choice -> even: right
define i8 @branches_on_undef() {
  br i1 undef, label %a, label %a
a:
  ret i8 6
}
define i8 @branches_on_choice() {
  %f = freeze i64 poison
  %c = icmp eq i64 %f, 123456789
  br i1 %c, label %a, label %b
a:
  ret i8 7
b:
  ret i8 6
}

; The place of an alloca is a choice too.
; address -> other_address: right
define i64 @address() {
  %spare = alloca [100 x i8]
  %p = alloca i8
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}
define i64 @other_address() {
  %p = alloca i8
  %r = ptrtoint ptr %p to i64
  ret i64 %r
}
