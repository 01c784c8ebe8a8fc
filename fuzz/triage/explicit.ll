; Memory with a shadow: a byte of 128 there marks poison, and a lower one says which object a pointer is into.

@tape = global ptr null
@fuel = global i64 0
@text.endless = constant [17 x i8] c"is still running\00"

; The next of the witness's choices and results of calls.
define i64 @next() {
  %place = load ptr, ptr @tape
  %value = load i64, ptr %place
  %after = getelementptr i64, ptr %place, i64 1
  store ptr %after, ptr @tape
  ret i64 %value
}

define void @stop.if(i1 %condition, ptr %text) {
  br i1 %condition, label %stop, label %go
stop:
  call void @say(ptr %text)
  call void @finish()
  unreachable
go:
  ret void
}

define void @tick() {
  %old = load i64, ptr @fuel
  %new = sub i64 %old, 1
  store i64 %new, ptr @fuel
  %spent = icmp eq i64 %old, 0
  call void @stop.if(i1 %spent, ptr @text.endless)
  ret void
}

define void @fill(i64 %address, i64 %size, i8 %byte, i8 %mark) {
  %offset = call i64 @locate(i64 %address)
  %data = getelementptr i8, ptr @memory, i64 %offset
  %marks = getelementptr i8, ptr @shadow, i64 %offset
  call void @llvm.memset.p0.i64(ptr %data, i8 %byte, i64 %size, i1 false)
  call void @llvm.memset.p0.i64(ptr %marks, i8 %mark, i64 %size, i1 false)
  ret void
}

define void @copy(i64 %address, i64 %size, i64 %from) {
  %offset = call i64 @locate(i64 %address)
  %from.offset = call i64 @locate(i64 %from)
  %data = getelementptr i8, ptr @memory, i64 %offset
  %marks = getelementptr i8, ptr @shadow, i64 %offset
  %from.data = getelementptr i8, ptr @memory, i64 %from.offset
  %from.marks = getelementptr i8, ptr @shadow, i64 %from.offset
  call void @llvm.memmove.p0.p0.i64(ptr %data, ptr %from.data, i64 %size, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr %marks, ptr %from.marks, i64 %size, i1 false)
  ret void
}

