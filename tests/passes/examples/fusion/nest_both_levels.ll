; expect: fused at both levels (two loops remain); %r.next, used by a header phi, moves from %a.latch to %b.latch
; opt-22: fuses both levels
;; loops: 2
;; path: inner-fused loop %a.col
;; in b.latch: %r.next = add
define void @nest_both_levels(ptr noalias noundef %a, ptr noalias noundef %b, i64 noundef %k) {
entry:
  br label %a.row
a.row:
  %r = phi i64 [ 0, %entry ], [ %r.next, %a.latch ]
  br label %a.col
a.col:
  %c = phi i64 [ 0, %a.row ], [ %c.next, %a.col ]
  %a.rc = getelementptr inbounds [4 x i64], ptr %a, i64 %r, i64 %c
  %a.val = add i64 %c, %k
  store i64 %a.val, ptr %a.rc, align 8
  %c.next = add nuw nsw i64 %c, 1
  %c.more = icmp ne i64 %c.next, 4
  br i1 %c.more, label %a.col, label %a.latch
a.latch:
  %r.next = add nuw nsw i64 %r, 1
  %r.more = icmp ne i64 %r.next, 3
  br i1 %r.more, label %a.row, label %between
between:
  br label %b.row
b.row:
  %s = phi i64 [ 0, %between ], [ %s.next, %b.latch ]
  br label %b.col
b.col:
  %d = phi i64 [ 0, %b.row ], [ %d.next, %b.col ]
  %b.sd = getelementptr inbounds [4 x i64], ptr %b, i64 %s, i64 %d
  %b.val = xor i64 %s, %d
  store i64 %b.val, ptr %b.sd, align 8
  %d.next = add nuw nsw i64 %d, 1
  %d.more = icmp ne i64 %d.next, 4
  br i1 %d.more, label %b.col, label %b.latch
b.latch:
  %s.next = add nuw nsw i64 %s, 1
  %s.more = icmp ne i64 %s.next, 3
  br i1 %s.more, label %b.row, label %done
done:
  ret void
}
