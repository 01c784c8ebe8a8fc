; two -> merged: proved
; two -> always_gives_up: proved
; two -> second_dropped: deopt
; two -> merged_with_the_later_state: deopt
; merged -> two: deopt
; two -> widenable: right
define i32 @two(i1 noundef %a, i1 noundef %b) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"(i32 1) ]
  call void (i1, ...) @llvm.experimental.guard(i1 %b) [ "deopt"(i32 2) ]
  ret i32 0
}
define i32 @merged(i1 noundef %a, i1 noundef %b) {
  %both = and i1 %a, %b
  call void (i1, ...) @llvm.experimental.guard(i1 %both) [ "deopt"(i32 1) ]
  ret i32 0
}
define i32 @merged_with_the_later_state(i1 noundef %a, i1 noundef %b) {
  %both = and i1 %a, %b
  call void (i1, ...) @llvm.experimental.guard(i1 %both) [ "deopt"(i32 2) ]
  ret i32 0
}
define i32 @always_gives_up(i1 noundef %a, i1 noundef %b) {
  call void (i1, ...) @llvm.experimental.guard(i1 false) [ "deopt"(i32 1) ]
  ret i32 0
}
define i32 @second_dropped(i1 noundef %a, i1 noundef %b) {
  call void (i1, ...) @llvm.experimental.guard(i1 %a) [ "deopt"(i32 1) ]
  ret i32 0
}
define i32 @widenable(i1 noundef %a, i1 noundef %b) {
  %wc = call i1 @llvm.experimental.widenable.condition()
  %both = and i1 %a, %b
  %go = and i1 %both, %wc
  br i1 %go, label %ok, label %bail
ok:
  ret i32 0
bail:
  %r = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"(i32 1) ]
  ret i32 %r
}

; one_choice -> two_choices: value
; two_choices -> one_choice: right
define i1 @one_choice() {
  %a = call i1 @llvm.experimental.widenable.condition()
  %r = xor i1 %a, %a
  ret i1 %r
}
define i1 @two_choices() {
  %a = call i1 @llvm.experimental.widenable.condition()
  %b = call i1 @llvm.experimental.widenable.condition()
  %r = xor i1 %a, %b
  ret i1 %r
}

declare void @llvm.experimental.guard(i1, ...)
declare i1 @llvm.experimental.widenable.condition()
declare i32 @llvm.experimental.deoptimize.i32(...)
