; expect: the backedge count is (%n umin_seq %m); expanding it for the result freezes %m (n=0, m=poison returns 0)
; opt-22: prints that count; indvars returns umin(freeze %m, %n)
;; backedges: (%n umin_seq %m)
;; in done: freeze i8 %m ... @llvm.umin.i8(i8 %n
define i8 @exit_count_freeze(i8 %n, i8 %m) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.next, %loop ]
  %i.next = add i8 %i, 1
  %below.n = icmp ult i8 %i, %n
  %below.m = icmp ult i8 %i, %m
  %more = select i1 %below.n, i1 %below.m, i1 false
  br i1 %more, label %loop, label %done
done:
  %res = phi i8 [ %i, %loop ]
  ret i8 %res
}
