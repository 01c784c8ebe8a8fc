; expect: the backedge count is (%n umin_seq (%m /u %d)); an expansion must not divide by zero (n=0, d=0 returns 0)
; opt-22: prints that count (19 and older print a plain umin); indvars does not expand it here
;; backedges: (%n umin_seq (%m /u %d))
;; in done: freeze i8 %d ... @llvm.umax ... udiv
define i8 @exit_count_division(i8 noundef %n, i8 noundef %m, i8 noundef %d) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %latch ]
  %below.n = icmp ult i8 %i, %n
  br i1 %below.n, label %latch, label %done
latch:
  %share = udiv i8 %m, %d
  %i.next = add i8 %i, 1
  %below.share = icmp ult i8 %i, %share
  br i1 %below.share, label %loop, label %done
done:
  %res = phi i8 [ %i, %loop ], [ %i, %latch ]
  ret i8 %res
}
