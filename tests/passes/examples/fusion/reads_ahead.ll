; expect: unchanged because iteration j of the second loop reads what iteration j+1 of the first writes
; opt-22: does not fuse the loops
;; unchanged
;; refused: dependence %seen
define void @reads_ahead(ptr noalias noundef %a, ptr noalias noundef %b, i32 noundef %k) {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %i.32 = trunc i64 %i to i32
  %made = add i32 %i.32, %k
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %made, ptr %to, align 4
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ne i64 %i.next, 6
  br i1 %i.more, label %first, label %between
between:
  br label %second
second:
  %j = phi i64 [ 0, %between ], [ %j.next, %second ]
  %ahead = add nuw nsw i64 %j, 1
  %from = getelementptr inbounds i32, ptr %a, i64 %ahead
  %seen = load i32, ptr %from, align 4
  %b.j = getelementptr inbounds i32, ptr %b, i64 %j
  store i32 %seen, ptr %b.j, align 4
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ne i64 %j.next, 6
  br i1 %j.more, label %second, label %done
done:
  ret void
}
