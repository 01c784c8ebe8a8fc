; expect: %res is (%d umin_seq (%a umin %b umin %c)); %d is found in a umin_seq inside a umin, and the plain umin is not flattened
; opt-22: prints (%d umin_seq (%a umin %b umin %c))
;; expression %res: (%d umin_seq (%a umin %b umin %c))
define i16 @seq_inside_umin(i16 %a, i16 %b, i16 %c, i16 %d) {
entry:
  %c.live = icmp ne i16 %c, 0
  %dc = call i16 @llvm.umin.i16(i16 %d, i16 %c)
  %c.then.d = select i1 %c.live, i16 %dc, i16 0
  %with.b = call i16 @llvm.umin.i16(i16 %c.then.d, i16 %b)
  %with.a = call i16 @llvm.umin.i16(i16 %a, i16 %with.b)
  %d.live = icmp ne i16 %d, 0
  %res = select i1 %d.live, i16 %with.a, i16 0
  ret i16 %res
}
declare i16 @llvm.umin.i16(i16, i16)
