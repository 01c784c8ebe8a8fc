; expect: %res is (%x umin_seq %y umin_seq %z); %x is found two levels down and its second occurrence is removed
; opt-22: prints (%x umin_seq %y umin_seq %z)
; The parameters are deliberately not noundef: with noundef every umin_seq becomes a plain umin.
;; expression %res: (%x umin_seq %y umin_seq %z)
define i8 @three_in_sequence(i8 %x, i8 %y, i8 %z) {
entry:
  %xy = call i8 @llvm.umin.i8(i8 %x, i8 %y)
  %all = call i8 @llvm.umin.i8(i8 %z, i8 %xy)
  %y.live = icmp ne i8 %y, 0
  %after.y = select i1 %y.live, i8 %all, i8 0
  %x.dead = icmp eq i8 %x, 0
  %res = select i1 %x.dead, i8 0, i8 %after.y
  ret i8 %res
}
declare i8 @llvm.umin.i8(i8, i8)
