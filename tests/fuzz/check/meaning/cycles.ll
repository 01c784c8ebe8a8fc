; enters_at_either_side -> returns_one: unproved
; counts_to_frozen_undef -> differs_from_four_on: unproved
; hangs_in_late_round -> never_hangs: unproved
; loops_only_into_ub -> always_loops: unproved
define i8 @enters_at_either_side(i1 noundef %d) mustprogress {
e:
  %u = and i1 undef, %d
  %w = xor i1 undef, %u
  %c = freeze i1 %w
  br i1 %c, label %a, label %b
a:
  br i1 %d, label %b, label %x
b:
  br label %a
x:
  ret i8 0
}
define i8 @returns_one(i1 noundef %d) mustprogress {
  ret i8 1
}
define i8 @counts_to_frozen_undef(i8 noundef %n) {
e:
  %u = and i8 undef, 1
  %v = or i8 %n, %u
  %m = freeze i8 %v
  br label %l
l:
  %i = phi i8 [0, %e], [%j, %l]
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %m
  br i1 %c, label %l, label %x
x:
  ret i8 0
}
define i8 @differs_from_four_on(i8 noundef %n) {
e:
  %big = icmp ugt i8 %n, 3
  br i1 %big, label %l, label %x
l:
  %i = phi i8 [0, %e], [%j, %l]
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %l, label %y
y:
  ret i8 1
x:
  ret i8 0
}
define i32 @hangs_in_late_round(i32 noundef %n) {
e:
  br label %l
l:
  %i = phi i32 [0, %e], [%j, %t]
  %late = icmp eq i32 %i, 70000
  br label %m
m:
  br i1 %late, label %m, label %t
t:
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, 100000
  br i1 %c, label %l, label %x
x:
  ret i32 0
}
define i32 @never_hangs(i32 noundef %n) {
  ret i32 0
}
define i32 @loops_only_into_ub(i32 noundef %n, i32 noundef %k) {
e:
  %m = mul i32 %k, %k
  %c = icmp eq i32 %m, 1369
  %big = icmp ugt i32 %n, 100000
  br i1 %big, label %b, label %x
b:
  br i1 %c, label %l, label %x
l:
  %i = phi i32 [0, %b], [%j, %l]
  %d = udiv i32 1, %i
  %j = add i32 %i, 1
  %t = icmp ult i32 %j, %n
  br i1 %t, label %l, label %x
x:
  ret i32 0
}
define i32 @always_loops(i32 noundef %n, i32 noundef %k) {
e:
  %big = icmp ugt i32 %n, 100000
  br i1 %big, label %l, label %x
l:
  %i = phi i32 [0, %e], [%j, %l]
  %j = add i32 %i, 1
  %t = icmp ult i32 %j, %n
  br i1 %t, label %l, label %y
y:
  ret i32 1
x:
  ret i32 0
}
