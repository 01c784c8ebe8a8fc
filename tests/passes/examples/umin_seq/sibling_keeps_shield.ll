; expect: %res is (%x umin_seq ((%a umin_seq %b) umin (%b umin_seq %c))); both %b stay, since x=1, a=1, b=0, c=poison gives 0
; opt-22: prints (%x umin_seq ((%a umin_seq %b) umin %c)), wrongly: that is poison for the input above
;; expression %res: (%x umin_seq ((%a umin_seq %b) umin (%b umin_seq %c)))
define i8 @sibling_keeps_shield(i8 %x, i8 %a, i8 %b, i8 %c) {
entry:
  %ab = call i8 @llvm.umin.i8(i8 %a, i8 %b)
  %a.dead = icmp eq i8 %a, 0
  %a.then.b = select i1 %a.dead, i8 0, i8 %ab
  %bc = call i8 @llvm.umin.i8(i8 %b, i8 %c)
  %b.dead = icmp eq i8 %b, 0
  %b.then.c = select i1 %b.dead, i8 0, i8 %bc
  %pair = call i8 @llvm.umin.i8(i8 %a.then.b, i8 %b.then.c)
  %all = call i8 @llvm.umin.i8(i8 %x, i8 %pair)
  %x.dead = icmp eq i8 %x, 0
  %res = select i1 %x.dead, i8 0, i8 %all
  ret i8 %res
}
declare i8 @llvm.umin.i8(i8, i8)
