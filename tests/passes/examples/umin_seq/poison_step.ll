; expect: unchanged because with n=0 the result is 5 even if %step is poison, and 5 + %step * 0 is not
;; unchanged
;; backedges: %n
;; refused: no-final-value %x
define i8 @poison_step(i8 noundef %n, i8 %step) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %x = phi i8 [ 5, %entry ], [ %x.next, %loop ]
  %x.next = add i8 %x, %step
  %i.next = add i8 %i, 1
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %x
}
