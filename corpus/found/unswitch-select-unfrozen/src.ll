define i8 @f(i8 %x, i1 %x2) {
entry:
  br label %loop

loop:
  %cmp = icmp eq i8 0, %x
  %sel = select i1 %cmp, i1 %x2, i1 false
  %sel2 = select i1 %sel, i8 0, i8 0
  br i1 false, label %loop, label %exit

exit:
  ret i8 %sel2
}
