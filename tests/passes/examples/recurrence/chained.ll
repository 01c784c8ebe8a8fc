; expect: vectorised with two splices; %back2 is spliced with the splice of %back1, and %gap sinks below both
; opt-22: vectorises it at width 4 with two shuffles, the second reading the first
;; in vector.body: %back1.splice = shufflevector ... %back2, <4 x i16> %back1.splice ... %gap = sub
;; count 2: <i32 3, i32 4, i32 5, i32 6>
define void @chained(ptr noalias noundef %src, ptr noalias noundef %dst, i16 noundef %p, i16 noundef %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %back2 = phi i16 [ %p, %entry ], [ %back1, %loop ]
  %back1 = phi i16 [ %q, %entry ], [ %cur, %loop ]
  %gap = sub i16 %back1, %back2
  %src.i = getelementptr inbounds i16, ptr %src, i64 %i
  %cur = load i16, ptr %src.i, align 2
  %out = add i16 %gap, %cur
  %dst.i = getelementptr inbounds i16, ptr %dst, i64 %i
  store i16 %out, ptr %dst.i, align 2
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
