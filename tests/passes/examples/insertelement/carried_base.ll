; expect: unchanged because the chain starts from a header phi, which does not exist before the loop
; opt-22: licm leaves it unchanged (it does not have this rule)
;; unchanged
;; refused: no-base %v1
define void @carried_base(ptr noalias noundef %dst, i16 noundef %k, i16 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %i.next, %loop ]
  %old = phi <4 x i16> [ zeroinitializer, %entry ], [ %full, %loop ]
  %v0 = insertelement <4 x i16> %old, i16 %i, i32 0
  %v1 = insertelement <4 x i16> %v0, i16 %k, i32 1
  %full = add <4 x i16> %v1, <i16 1, i16 2, i16 3, i16 4>
  %row = zext i16 %i to i64
  %dst.i = getelementptr inbounds <4 x i16>, ptr %dst, i64 %row
  store <4 x i16> %full, ptr %dst.i, align 2
  %i.next = add nuw i16 %i, 1
  %more = icmp ult i16 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
