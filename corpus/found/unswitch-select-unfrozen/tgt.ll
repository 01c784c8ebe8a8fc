source_filename = "<stdin>"

define i8 @f(i8 %x, i1 %x2) {
entry:
  %x2.fr = freeze i1 %x2
  br i1 %x2.fr, label %entry.split, label %entry.split.us

entry.split.us:
  br label %loop.us

loop.us:
  br label %0

0:
  %unswitched.select.us = phi i8 [ 0, %loop.us ]
  br i1 false, label %loop.us, label %exit.split.us

exit.split.us:
  %sel2.lcssa.us = phi i8 [ %unswitched.select.us, %0 ]
  br label %exit

entry.split:
  br label %loop

loop:
  %cmp = icmp eq i8 0, %x
  %sel = select i1 %cmp, i1 true, i1 false
  br i1 %sel, label %1, label %2

1:
  br label %2

2:
  %unswitched.select = phi i8 [ 0, %1 ], [ 0, %loop ]
  br i1 false, label %loop, label %exit.split

exit.split:
  %sel2.lcssa = phi i8 [ %unswitched.select, %2 ]
  br label %exit

exit:
  %.us-phi = phi i8 [ %sel2.lcssa, %exit.split ], [ %sel2.lcssa.us, %exit.split.us ]
  ret i8 %.us-phi
}
