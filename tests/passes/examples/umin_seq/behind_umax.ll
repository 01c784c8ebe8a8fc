; expect: unchanged because %x occurs only under a umax, so %res stays opaque (x=1, y=5, z=9 gives 5, not 1)
; opt-22: leaves %res opaque
;; unchanged
;; expression %res: %res
define i8 @behind_umax(i8 %x, i8 %y, i8 %z) {
entry:
  %high = call i8 @llvm.umax.i8(i8 %x, i8 %y)
  %low = call i8 @llvm.umin.i8(i8 %high, i8 %z)
  %x.dead = icmp eq i8 %x, 0
  %res = select i1 %x.dead, i8 0, i8 %low
  ret i8 %res
}
declare i8 @llvm.umin.i8(i8, i8)
declare i8 @llvm.umax.i8(i8, i8)
