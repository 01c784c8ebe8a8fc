source_filename = "<stdin>"

define i8 @f() {
entry:
  br label %entry.split

entry.split:
  br label %loop

loop:
  %iv = phi i8 [ 0, %entry.split ], [ %iv.next, %latch ]
  %cmp = icmp slt i8 %iv, 1
  br i1 true, label %bb, label %bb2

bb:
  br label %latch

bb2:
  br label %latch

latch:
  %iv.next = add i8 %iv, 1
  %cmp2 = icmp sge i8 %iv, 0
  br i1 %cmp2, label %entry.split.split, label %loop

entry.split.split:
  %iv.lcssa.lcssa = phi i8 [ %iv, %latch ]
  %iv.lcssa1 = phi i8 [ %iv.next, %latch ]
  %0 = icmp ne i8 %iv.lcssa1, 0
  br i1 %0, label %loop.split.preheader, label %exit

loop.split.preheader:
  br label %loop.split

loop.split:
  %iv.split = phi i8 [ %iv.next.split, %latch.split ], [ %iv.lcssa1, %loop.split.preheader ]
  %cmp.split = icmp slt i8 %iv.split, 1
  br i1 false, label %bb.split, label %bb2.split

bb2.split:
  br label %latch.split

bb.split:
  br label %latch.split

latch.split:
  %iv.next.split = add i8 %iv.split, 1
  %cmp2.split = icmp sge i8 %iv.split, 0
  br i1 %cmp2.split, label %exit.loopexit, label %loop.split

exit.loopexit:
  %iv.lcssa.ph = phi i8 [ %iv.split, %latch.split ]
  br label %exit

exit:
  %iv.lcssa = phi i8 [ %iv.lcssa.lcssa, %entry.split.split ], [ %iv.lcssa.ph, %exit.loopexit ]
  ret i8 %iv.lcssa
}
