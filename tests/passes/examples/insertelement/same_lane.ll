; expect: unchanged because %v0, two links down, writes the same lane as %full (spelt with another index type)
; opt-22: licm leaves it unchanged (it does not have this rule)
;; unchanged
;; refused: same-lane %full
define void @same_lane(ptr noalias noundef %dst, i16 noundef %k, i16 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %i.next, %loop ]
  %v0 = insertelement <4 x i16> zeroinitializer, i16 %i, i64 2
  %v1 = insertelement <4 x i16> %v0, i16 %i, i32 0
  %full = insertelement <4 x i16> %v1, i16 %k, i8 2
  %row = zext i16 %i to i64
  %dst.i = getelementptr inbounds <4 x i16>, ptr %dst, i64 %row
  store <4 x i16> %full, ptr %dst.i, align 2
  %i.next = add nuw i16 %i, 1
  %more = icmp ult i16 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
