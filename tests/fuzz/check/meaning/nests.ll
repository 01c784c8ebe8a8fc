; divides_by_exit_value -> differs_in_late_round: value
define i32 @divides_by_exit_value(i32 noundef %n, i32 noundef %m) {
e:
  br label %outer
outer:
  %i = phi i32 [0, %e], [%i.next, %latch]
  br label %inner
inner:
  %j = phi i32 [0, %outer], [%j.next, %inner]
  %j.next = add i32 %j, 1
  %more = icmp ult i32 %j, %m
  br i1 %more, label %inner, label %latch
latch:
  %q = udiv i32 100, %j
  %i.next = add i32 %i, 1
  %again = icmp ult i32 %i.next, %n
  br i1 %again, label %outer, label %done
done:
  %late = icmp eq i32 %i, 1001
  %r = select i1 %late, i32 1, i32 %q
  ret i32 %r
}
define i32 @differs_in_late_round(i32 noundef %n, i32 noundef %m) {
e:
  br label %outer
outer:
  %i = phi i32 [0, %e], [%i.next, %latch]
  br label %inner
inner:
  %j = phi i32 [0, %outer], [%j.next, %inner]
  %j.next = add i32 %j, 1
  %more = icmp ult i32 %j, %m
  br i1 %more, label %inner, label %latch
latch:
  %q = udiv i32 100, %j
  %i.next = add i32 %i, 1
  %again = icmp ult i32 %i.next, %n
  br i1 %again, label %outer, label %done
done:
  %late = icmp eq i32 %i, 1001
  %r = select i1 %late, i32 2, i32 %q
  ret i32 %r
}
