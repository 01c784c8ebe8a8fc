; expect: unchanged because %v0 is all poison (lane 4 of 4); after a swap it would also wipe out %k in lane 1
; opt-22: licm leaves it unchanged (it does not have this rule)
;; unchanged
;; refused: lane-out-of-range %v1
define void @lane_out_of_range(ptr noalias noundef %dst, i16 noundef %k, i16 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %i.next, %loop ]
  %v0 = insertelement <4 x i16> zeroinitializer, i16 %i, i32 4
  %v1 = insertelement <4 x i16> %v0, i16 %k, i32 1
  %full = shufflevector <4 x i16> %v1, <4 x i16> zeroinitializer, <4 x i32> <i32 1, i32 4, i32 1, i32 4>
  %row = zext i16 %i to i64
  %dst.i = getelementptr inbounds <4 x i16>, ptr %dst, i64 %row
  store <4 x i16> %full, ptr %dst.i, align 2
  %i.next = add nuw i16 %i, 1
  %more = icmp ult i16 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
