FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/footfall \
    && /opt/footfall/bin/pip install --no-cache-dir --constraint /source/constraints.txt '/source[postgres]'

FROM python:3.11-slim
RUN useradd --system --uid 10001 --create-home footfall
COPY --from=build /opt/footfall /opt/footfall
ENV PATH=/opt/footfall/bin:$PATH
USER 10001
# The data folder is under it, with the SQLite file and the owner's token.
VOLUME /home/footfall
EXPOSE 8000
CMD ["footfall", "serve", "--host", "0.0.0.0", "--port", "8000"]
