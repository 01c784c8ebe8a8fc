; expect: %again is replaced by %sum, which gains a user that nsw was never promised to
;; path: reused %sum
;; count 0: nsw
;; order: ret i8 %sum
define i8 @reuse_drops_flags(ptr %out, i8 %a, i8 %b) {
entry:
  %sum = add nsw i8 %a, %b
  store i8 %sum, ptr %out
  %again = add i8 %b, %a
  ret i8 %again
}
