; expect: hoisted: %full goes to %entry although the two bypassed inserts both write lane 1; they keep their order
; opt-22: licm leaves it unchanged (it does not have this rule)
;; in entry: %full = insertelement <4 x i16> <i16 5
;; in loop: %v0 = insertelement <4 x i16> %full ... %v1 = insertelement <4 x i16> %v0 ... store <4 x i16> %v1
define void @inner_share_lane(ptr noalias noundef %dst, i16 noundef %k, i16 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %i.next, %loop ]
  %flipped = xor i16 %i, -1
  %v0 = insertelement <4 x i16> <i16 5, i16 6, i16 7, i16 8>, i16 %i, i32 1
  %v1 = insertelement <4 x i16> %v0, i16 %flipped, i32 1
  %full = insertelement <4 x i16> %v1, i16 %k, i32 0
  %row = zext i16 %i to i64
  %dst.i = getelementptr inbounds <4 x i16>, ptr %dst, i64 %row
  store <4 x i16> %full, ptr %dst.i, align 2
  %i.next = add nuw i16 %i, 1
  %more = icmp ult i16 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
