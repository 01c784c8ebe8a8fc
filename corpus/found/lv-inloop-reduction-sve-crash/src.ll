target triple = "aarch64-unknown-linux-gnu"

define i16 @f(i8 %x) {
entry:
  br label %loop

loop:
  %iv = phi i8 [ 0, %entry ], [ %iv.next, %loop ]
  %phi = phi i16 [ 0, %entry ], [ %add, %loop ]
  %iv.next = add i8 %iv, 1
  %zext = zext i8 0 to i16
  %add = add i16 %zext, %phi
  %cmp = icmp ult i8 %iv.next, %x
  br i1 %cmp, label %loop, label %exit

exit:
  ret i16 %add
}
