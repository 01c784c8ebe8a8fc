; expect: vectorised; the store cannot sink, so %square and %next are hoisted above it; the load %x is already early enough and stays
; opt-22: does not vectorise it; its screening step accepts only phis whose users could sink
;; path: hoisted %carry
;; in vector.body: %x = load ... %square = ... %next = ... store
define void @hoist_past_store(ptr noalias noundef %src, ptr noalias noundef %dst, i32 noundef %k, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %carry = phi i32 [ 1, %entry ], [ %next, %loop ]
  %src.i = getelementptr inbounds i32, ptr %src, i64 %i
  %x = load i32, ptr %src.i, align 4
  %dst.i = getelementptr inbounds i32, ptr %dst, i64 %i
  store i32 %carry, ptr %dst.i, align 4
  %square = mul i32 %x, %x
  %next = sub i32 %square, %k
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
