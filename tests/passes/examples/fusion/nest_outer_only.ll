; expect: only the outer loops fuse (three loops remain); the store in %a.latch is read by %b.col, so it stays between the inner loops
; opt-22: fuses the outer loops only; the increment and compare move, the store stays
;; loops: 3
;; in a.latch: store i64 %total
;; in b.latch: %r.next = add
define void @nest_outer_only(ptr noalias noundef %a, ptr noalias noundef %b, ptr noalias noundef %sums) {
entry:
  br label %a.row
a.row:
  %r = phi i64 [ 0, %entry ], [ %r.next, %a.latch ]
  br label %a.col
a.col:
  %c = phi i64 [ 0, %a.row ], [ %c.next, %a.col ]
  %acc = phi i64 [ 0, %a.row ], [ %acc.next, %a.col ]
  %a.rc = getelementptr inbounds [4 x i64], ptr %a, i64 %r, i64 %c
  %a.val = load i64, ptr %a.rc, align 8
  %acc.next = add i64 %acc, %a.val
  %c.next = add nuw nsw i64 %c, 1
  %c.more = icmp ne i64 %c.next, 4
  br i1 %c.more, label %a.col, label %a.latch
a.latch:
  %total = phi i64 [ %acc.next, %a.col ]
  %sums.r = getelementptr inbounds i64, ptr %sums, i64 %r
  store i64 %total, ptr %sums.r, align 8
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
  %sums.s = getelementptr inbounds i64, ptr %sums, i64 %s
  %b.val = load i64, ptr %sums.s, align 8
  %b.sd = getelementptr inbounds [4 x i64], ptr %b, i64 %s, i64 %d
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
