; expect: hoisted: the inserts into lanes 1 and 3 go to %entry; those into lanes 0 and 2 stay
; opt-22: licm leaves it unchanged (it does not have this rule)
;; in entry: i16 %k, i32 1 ... i16 40, i32 3
;; in loop: i16 %i, i32 0 ... i16 %twice, i32 2
define void @two_invariant_lanes(ptr noalias noundef %dst, i16 noundef %k, i16 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %i.next, %loop ]
  %twice = shl i16 %i, 1
  %v0 = insertelement <4 x i16> poison, i16 %i, i32 0
  %v1 = insertelement <4 x i16> %v0, i16 %k, i32 1
  %v2 = insertelement <4 x i16> %v1, i16 %twice, i32 2
  %full = insertelement <4 x i16> %v2, i16 40, i32 3
  %row = zext i16 %i to i64
  %dst.i = getelementptr inbounds <4 x i16>, ptr %dst, i64 %row
  store <4 x i16> %full, ptr %dst.i, align 2
  %i.next = add nuw i16 %i, 1
  %more = icmp ult i16 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
